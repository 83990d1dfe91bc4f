"""The public operations. Each joins the parts below it, and returns a frozen value."""
