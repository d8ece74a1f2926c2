"""A Parquet file, a folder of them, or a Delta table."""
