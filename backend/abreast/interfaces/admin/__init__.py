"""The work behind `abreast backup`, `restore`, `reindex`, `doctor` and `evaluate`."""
