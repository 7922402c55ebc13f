"""Views: independent ways of telling how well a target term suits a source term. One file each."""
