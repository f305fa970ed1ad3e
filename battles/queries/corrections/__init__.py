"""A report's earlier versions, and what correcting an approved one would do."""
