"""The work behind each command. `surfaces` reads the arguments and prints the result."""
