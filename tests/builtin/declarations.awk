# Reads clang's -ast-dump and prints "type NAME", "member TYPE NAME" and "constant NAME" for
# what is defined at file scope. Members are the public ones of named structs.

# The declared name is the last word before the quoted type.
function declared(line, words, count) {
    sub(/ '.*/, "", line)
    sub(/ definition$/, "", line)
    count = split(line, words, " ")
    return words[count]
}

/^[|`]-/ { record = "" }
/ implicit / { next }
/^[|`]-(Typedef|TypeAlias|Enum|ClassTemplate)Decl / { print "type", declared($0) }
/^[|`]-CXXRecordDecl .* (struct|class|union) [A-Za-z0-9_]+ definition$/ {
    record = declared($0)
    print "type", record
}
/^[| ] [|`]-AccessSpecDecl .* (protected|private)$/ { record = "" }
/^[| ] [|`]-FieldDecl / && record != "" { print "member", record, declared($0) }
/^[| ] [|`]-EnumConstantDecl / { print "constant", declared($0) }
