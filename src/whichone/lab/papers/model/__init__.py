"""The model of Tziafas and Kasaei, as other parts for the one pipeline: `Grounder(preset="paper")`."""
