"""The bundled stages. Each file's stem is its name."""
