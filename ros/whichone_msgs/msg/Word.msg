string text
# name, attribute or synonym.
string kind
# What a synonym stands for.
string means
uint32 views
