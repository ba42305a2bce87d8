# Turns docs/reference.md into the manual page: awk -v version=V -f man-page.awk reference.md
# It knows the Markdown used there: headings, paragraphs, indented code, `code`, links, and tables,
# whose rows become tagged paragraphs.

function replace(text, old, new,    at, done) {
    while ((at = index(text, old)) > 0) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

function literal(text) {
    return replace(replace(replace(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq")
}

# A link keeps its text, followed by the installed page if it leads to one.
function unlink(text,    link, target) {
    while (match(text, /\[[^][]*\]\([^)]*\)/)) {
        link = substr(text, RSTART + 1, RLENGTH - 2)
        target = substr(link, index(link, "](") + 2)
        sub(/#.*/, "", target)
        link = substr(link, 1, index(link, "](") - 1) (target == "" ? "" : " (" target ")")
        text = substr(text, 1, RSTART - 1) link substr(text, RSTART + RLENGTH)
    }
    return text
}

function prose(text,    count, parts, i, done) {
    count = split(unlink(text), parts, "`")
    for (i = 1; i <= count; i++)
        done = done (i % 2 ? parts[i] : "\\fB" literal(parts[i]) "\\fR")
    return "\\&" done
}

# Ends the current block if the next line is of another kind. Returns whether it did.
function begin(kind) {
    if (kind == block)
        return 0
    if (block == "code")
        print ".fi\n.RE"
    block = kind
    return 1
}

BEGIN {
    print ".TH FLAMEGRIND 1 \"\" \"Flamegrind " version "\" \"User Commands\""
    print ".nh\n.ad l"
    print ".SH NAME\nflamegrind \\- exact CPU and heap flame graphs, as a Valgrind tool"
}

/^$/    { begin(""); next }
/^# /   { print ".SH SYNOPSIS"; next }
/^## /  { print ".SH " toupper(substr($0, 4)); next }
/^### / { print ".SS " substr($0, 5); next }

/^    / {
    if (begin("code"))
        print ".PP\n.RS 2\n.nf"
    print "\\&" literal(substr($0, 5))
    next
}

/^\|/ {
    if (begin("table") || /^\|-/)
        next
    count = split(replace($0, "\\|", "\001"), cells, / *\| */)
    print ".TP"
    for (i = 2; i < count; i++)
        print prose(replace(cells[i], "\001", "|"))
    next
}

{
    if (begin("paragraph"))
        print ".PP"
    print prose($0)
}

END {
    begin("")
    print ".SH SEE ALSO\n.BR valgrind (1),\n.BR vgdb (1)"
    print ".PP\nThe rest of the manual is in\n.IR " literal(docdir) " ."
}
