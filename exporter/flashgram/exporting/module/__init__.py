"""A model as one ES module, for Node and browsers."""
