package main

const login = " --param username=alice --secret password=apps"

func (g *gitea) taskJobs() []job {
	site, repo := " --site "+g.url, " --site "+g.url+repository
	task := func(one goal, check check) job { return one.job("gitea", check) }
	return []job{
		task(goal{order: `'Sign in'` + site + login, signedOut: true, shows: []string{`"url":"` + g.url + `/"`},
			answers: []string{"yes"}}, nil),
		task(goal{order: `'Search the issues' --param query=Coupons --result title` + repo, shows: []string{"Coupons: is CSV supported?"},
			answers: []string{"1"}}, nil),
		task(goal{order: `'Show the closed issues'` + repo, shows: []string{"/alice/shop/issues?", "state=closed"}}, nil),
		task(goal{order: `'Filter the issues by label' --param label=question` + repo, shows: []string{"/alice/shop/issues?", "labels=5"},
			answers: []string{"--hint Issues", "yes"}}, nil),
		task(goal{order: `'Create an issue' --param 'title=Tins rust' --param 'description=All of them.'` + repo,
			answers: []string{"--hint 'Issues; New Issue'", "1"}},
			g.rows(`SELECT content FROM issue WHERE name = 'Tins rust'`, "All of them.")),
		task(goal{order: `'Create a milestone' --param 'title=Spring sale' --param 'due date=2027-03-01'` + repo,
			answers: []string{"--hint 'Issues; Milestones; New Milestone'"}},
			g.rows(`SELECT date(deadline_unix, 'unixepoch') FROM milestone WHERE name = 'Spring sale'`, "2027-03-01")),
		task(goal{order: `'Create a label' --param name=someday --param 'color=#aabbcc'` + repo,
			answers: []string{"--hint 'Issues; Labels; New Label'"}},
			g.rows(`SELECT color FROM label WHERE name = 'someday'`, "#aabbcc")),
		task(goal{order: `'Change my full name' --param 'full name=Alice Stone'` + site,
			answers: []string{"--hint Settings"}},
			g.rows(`SELECT full_name FROM user WHERE name = 'alice'`, "Alice Stone")),
		task(goal{order: `'Create an organization' --param name=teahouse` + site,
			answers: []string{"--hint 'New Organization'"}},
			g.rows(`SELECT type FROM user WHERE name = 'teahouse'`, "1")),
		task(goal{order: `'Draft a release' --param 'tag name=v0.9' --param 'title=First pour'` + repo,
			answers: []string{"--hint 'New Release'", "3"}},
			g.rows(`SELECT title FROM release WHERE tag_name = 'v0.9'`, "First pour")),
		task(goal{order: `'Add an email address to my account' --param email=alice@shop.example` + site,
			answers: []string{"--hint 'Settings; Account'"}},
			g.rows(`SELECT uid FROM email_address WHERE email = 'alice@shop.example'`, "1")),
		task(goal{order: `'Search the users' --param query=bob` + site, shows: []string{"users?", "q=bob"},
			answers: []string{"--hint 'Explore; Users'", "yes"}}, nil),
		task(goal{order: `'Set the website of the repository' --param website=https://shop.example` + repo,
			answers: []string{"--hint Settings"}},
			g.rows(`SELECT website FROM repository WHERE name = 'shop'`, "https://shop.example")),
		task(goal{order: `'Create a project' --param title=Autumn` + repo,
			answers: []string{"--hint 'Projects; New Project'"}},
			g.rows(`SELECT repo_id FROM project WHERE title = 'Autumn'`, "1")),
		task(goal{order: `'Close the issue "Coupons: slow with many items"'` + repo,
			answers: []string{"--param 'query=slow with many'"}},
			g.rows(`SELECT is_closed FROM issue WHERE name = 'Coupons: slow with many items'`, "1")),
		task(goal{order: `'Rename the label' --param label=performance --param name=speed` + repo,
			answers: []string{"--hint 'Issues; Labels; Edit'"}},
			g.rows(`SELECT count(*) FROM label WHERE name = 'speed' AND id < 7`, "1")),
		task(goal{order: `'Search the commits' --param query=README` + repo, shows: []string{"/commits/", "q=README"},
			answers: []string{"--hint '1 Commit|4 Commits'"}}, nil),
		task(goal{order: `'Change my location' --param location=Bergen` + site,
			answers: []string{"--hint Settings"}},
			g.rows(`SELECT location FROM user WHERE name = 'alice'`, "Bergen")),
	}
}

func (w *wordPress) taskJobs() []job {
	site := " --site " + w.url + "/wp-admin/"
	task := func(one goal, check check) job { return one.job("wordpress", check) }
	option := func(name, want string) check {
		return w.rows(`SELECT option_value FROM wp_options WHERE option_name = '`+name+`'`, want)
	}
	return []job{
		task(goal{order: `'Change the tagline' --param 'tagline=Leaves and water'` + site + login, signedOut: true,
			answers: []string{"--hint Settings"}},
			option("blogdescription", "Leaves and water")),
		task(goal{order: `'Create a category' --param name=Tisanes` + site},
			w.rows(`SELECT taxonomy FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE name = 'Tisanes'`, "category")),
		task(goal{order: `'Search the posts' --param query=ceylon --result title,author` + site, shows: []string{"Tasting ceylon"},
			answers: []string{"1"}}, nil),
		task(goal{order: `'Create a user' --param username=dora --param email=dora@example.com` + site,
			answers: []string{"--hint 'Add New'"}},
			w.rows(`SELECT user_email FROM wp_users WHERE user_login = 'dora'`, "dora@example.com")),
		task(goal{order: `'Add a tag' --param name=smoky --param 'description=Dried over pine.'` + site},
			w.rows(`SELECT taxonomy, description FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE name = 'smoky'`,
				"post_tag|Dried over pine.")),
		task(goal{order: `'Change my nickname' --param nickname=Ali` + site,
			answers: []string{"--hint Profile"}},
			w.rows(`SELECT meta_value FROM wp_usermeta WHERE user_id = 1 AND meta_key = 'nickname'`, "Ali")),
		task(goal{order: `'Set the day on which the week starts' --param 'week starts on=Saturday'` + site,
			answers: []string{"--hint Settings"}},
			option("start_of_week", "6")),
		task(goal{order: `'Search the pages' --param query=about` + site, shows: []string{"post_type=page", "s=about"}}, nil),
		task(goal{order: `'Let anyone register' --param 'anyone can register=yes'` + site,
			answers: []string{"--hint Settings"}}, option("users_can_register", "1")),
		task(goal{order: `'Search the comments' --param query=tea` + site, shows: []string{"edit-comments.php", "s=tea"},
			answers: []string{"--hint 'Comments*'"}}, nil),
		task(goal{order: `'Show the draft posts'` + site, shows: []string{"post_status=draft", "post_type=post"}}, nil),
		task(goal{order: `'Change the default post category' --param 'default post category=Guides'` + site,
			answers: []string{"--hint Writing --param 'default post category=Guides'"}},
			w.rows(`SELECT name FROM wp_terms JOIN wp_options ON term_id = option_value WHERE option_name = 'default_category'`, "Guides")),
		task(goal{order: `'Filter the users by role' --param role=Administrator` + site, shows: []string{"role=administrator"},
			answers: []string{"--hint 'Users; Administrator'", "yes"}}, nil),
		task(goal{order: `'Create a menu' --param 'menu name=Footer'` + site,
			answers: []string{"--hint 'Appearance; Menus'"}},
			w.rows(`SELECT taxonomy FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE name = 'Footer'`, "nav_menu")),
	}
}

func (j *jupyter) taskJobs() []job {
	one := goal{order: `'Sign in' --secret token=apps --site ` + j.url, signedOut: true, shows: []string{"/lab"},
		answers: []string{"yes"}}
	return []job{one.job("jupyter", nil)}
}
