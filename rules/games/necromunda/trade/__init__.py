"""Equipment: what is on sale, who may carry it, and buying and selling it."""
