/** An application on the module path. */
module programs.modular {}
