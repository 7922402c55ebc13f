"""The method of Bollegala, Kontonatsios and Ananiadou (2015), as published."""
