"""A report for whoever helps, and the answers of the hardware check."""
