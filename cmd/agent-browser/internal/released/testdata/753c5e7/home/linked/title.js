// flow: 2
// description: Read the title
// sites: a.localhost
// access: read

page.getTitle()
