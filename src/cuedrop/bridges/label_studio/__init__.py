"""A Label Studio Community server, driven over its HTTP API."""
