"""Adding and updating many books: plan everything in memory, then save what differs."""
