"""Random C and C++ programs whose stacks and values are known. See __main__.py."""
