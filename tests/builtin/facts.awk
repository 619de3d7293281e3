# Turns the lines that declarations.awk prints into calls of the macros in facts.h.

function label(text) {
    gsub(/[^A-Za-z0-9_]/, "_", text)
    return text
}

seen[$0]++ { next }
$1 == "type" { printf "typedef %s type_%s;\nTYPE(%s)\n", $2, label($2), label($2) }
$1 == "member" { printf "MEMBER(%s, %s, %s)\n", label($2), label($3), $3 }
$1 == "constant" { printf "FACT(%s, %s)\n", $2, $2 }
