"""The passes over the data that each kind of model needs."""
