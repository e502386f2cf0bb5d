"""The games in the forms that other libraries expect. Each module is named after its extra."""
