"""Jobs made of solves: one, a batch, a check against saved results."""
