"""The built-in methods. Each uses only the API that an outside author has."""
