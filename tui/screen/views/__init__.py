"""The four things the app can be doing: starting, fighting, replaying and watching."""
