"""What is installed for a project on this machine, and how a mirror is kept from the work tree."""
