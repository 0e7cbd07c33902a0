"""One module or folder a tab. Tabs never import each other: they meet in the document."""
