package main

import "strings"

func (w *wordPress) signIn() string {
	return "open " + w.url + `/wp-login.php && fill label=Username alice && fill 'label="Password"' --secret apps && press Enter`
}

func (w *wordPress) jobs(string) []job {
	open := "open " + w.url + "/wp-admin"
	return []job{{
		name: "wordpress: write a post in the block editor",
		steps: []step{
			{run: open + `/post-new.php && click 'role=button[name="Close dialog"]'`},
			{run: `fill 'role=textbox[name="Add title"]' 'Cold brew'`},
			{run: `press Enter && keyboard type 'Steep it overnight.' && press Enter && keyboard type /heading --diff`},
			{run: `click @{option "Heading"} && keyboard type Method`},
			{run: `click 'role=region[name="Editor settings"] >> role=button[name=Post]'`},
			{run: `click 'role=button[name=Categories]' && check label=Guides && click 'role=button[name=Publish]' --diff`},
			{run: `click @{+ button "Publish"} && wait --text 'is now live'`},
		},
		check: all(
			w.rows(`SELECT post_status, post_content FROM wp_posts WHERE post_title = 'Cold brew' AND post_type = 'post'`,
				"publish|<!-- wp:paragraph -->", "<p>Steep it overnight.</p>", "<!-- /wp:paragraph -->", "",
				"<!-- wp:heading -->", "<h2>Method</h2>", "<!-- /wp:heading -->"),
			w.rows(postsWithTerm("Guides")+` AND post_title = 'Cold brew'`, "Cold brew"),
		),
	}, {
		name: "wordpress: make one word bold",
		steps: []step{
			{run: open + `/edit.php?s=Baking+with+matcha && click '~edit baking with matcha' && wait --text 'warm the pot'`},
			{run: `click '~close dialog' --timeout 1000 ; snapshot -i`},
			{run: `selecttext @{warm the pot} fresh && press ControlOrMeta+b && click '~update' && wait --text 'Post updated'`},
		},
		check: w.rows(`SELECT post_title FROM wp_posts WHERE post_type = 'post' AND post_content LIKE '%Use <strong>fresh</strong> water%'`,
			"Baking with matcha"),
	}, {
		name: "wordpress: edit three posts in bulk",
		steps: []step{
			{run: open + `/edit.php && select 'label=Filter by category' History && click 'role=button[name=Filter]' && snapshot -i`},
			{run: `check @{"Select The story of assam"} && check @{"Select The story of ceylon"} && check @{"Select The story of oolong"} &&
				select @{combobox "Select bulk action"} Edit && click @{button "Apply"} --diff`},
			{run: `check @{checkbox "Archive"} && select @{combobox "Comments"} 'Do not allow' && click @{button "Update"} && read`,
				prints: "3 posts updated"},
		},
		check: w.rows(postsWithTerm("Archive")+` AND comment_status = 'closed' ORDER BY 1`,
			"The story of assam", "The story of ceylon", "The story of oolong"),
	}, {
		name: "wordpress: tag a post with quick edit",
		steps: []step{
			{run: open + `/edit.php && hover 'text="Tasting assam"' &&
				click 'role=button[name="Quick edit “Tasting assam” inline"]' --diff`},
			{run: `fill @{"Tags"} 'assam, black, malty' && click @{button "Update"} --diff`, prints: `link "malty"`},
		},
		check: w.rows(postsWithTerm("malty"), "Tasting assam"),
	}, {
		name: "wordpress: approve a comment with a reply",
		steps: []step{
			{run: open + `/edit-comments.php && hover 'text=How long does matcha keep?' &&
				click 'tr >> has="How long does matcha keep?" >> role=button[name="Reply to this comment"]' --diff`},
			{run: `fill @{textbox "Comment"} 'About a month.' && click @{button "Approve and Reply"} --diff`, prints: "About a month."},
		},
		check: w.rows(`SELECT asked.comment_content, asked.comment_approved, reply.comment_content
			FROM wp_comments asked JOIN wp_comments reply ON reply.comment_parent = asked.comment_ID`,
			"How long does matcha keep?|1|About a month."),
	}, {
		name:  "wordpress: upload a file to the media library",
		files: map[string]string{"prices.txt": "sencha 4.50\n"},
		steps: []step{
			{run: open + `/media-new.php && upload 'role=button[name="Select Files"]' prices.txt && wait --text 'Copy URL'`},
		},
		check: equals("sencha 4.50\n", func() (string, error) {
			path, err := w.query(`SELECT meta_value FROM wp_postmeta WHERE meta_key = '_wp_attached_file'`)
			if err != nil {
				return "", err
			}
			return readFile(w.path("wordpress", "wp-content", "uploads", path))
		}),
	}}
}

// postsWithTerm is a query for the titles of the posts in a category, or with a tag.
func postsWithTerm(name string) string {
	return `SELECT post_title FROM wp_posts JOIN wp_term_relationships ON object_id = ID
		JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id) WHERE name = '` + name + `'`
}

// rows checks what a query of the database returns, with | between columns.
func (w *wordPress) rows(query string, want ...string) check {
	return equals(strings.Join(want, "\n"), func() (string, error) { return w.query(query) })
}

func (w *wordPress) query(query string) (string, error) {
	printed, err := w.mariadb("--database=wordpress", "--batch", "--raw", "--skip-column-names", "--execute="+query)
	return strings.ReplaceAll(printed, "\t", "|"), err
}
