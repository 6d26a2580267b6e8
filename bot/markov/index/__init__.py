"""The model: building it, changing it, and packing it into bytes."""
