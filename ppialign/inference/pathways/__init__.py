"""What the species show of a set of proteins, such as a pathway, a complex or the preys of a pull-down."""
