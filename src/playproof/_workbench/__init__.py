"""The learner's loop for outside authors: one set of tools, an MCP server and a language-model driver."""
