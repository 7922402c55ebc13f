"""The word spaces of Hazem and Morin (2016), which compare the contexts of terms."""
