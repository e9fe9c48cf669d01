"""Where a partner is, from the reports of the SPS3 depth receivers."""
