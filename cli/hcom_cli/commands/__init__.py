"""A module for each command or small family of them. Each takes its arguments, and the value of --name."""
