"""Reading the files of earlier releases. Nothing outside this folder knows their formats."""
