// What every page of a book adds to the chapter's script: search, and previews of references.
