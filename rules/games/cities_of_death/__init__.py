"""Cities of Death: D8 gangs of Officers and Enlisted, and the properties that pay them."""
