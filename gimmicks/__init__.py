"""The built-in gimmicks. They use only the public API, and nothing imports them."""
