"""One module for each network format, with `OPTIONS`, `recognise(table)` and `read(table, options)`."""
