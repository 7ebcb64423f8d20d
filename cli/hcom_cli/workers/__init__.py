"""Background agents. Each is one runner process, which drives a coding tool over the Agent Client Protocol."""
