"""The players' page. Nothing here is imported until sharing starts."""
