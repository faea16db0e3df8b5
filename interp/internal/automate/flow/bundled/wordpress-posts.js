// flow: 2
// description: List the posts of a WordPress site, from all pages; drafts need a login
// sites: {{site}}
// access: read
// param: site url = https://blog.example.com
// option: status = publish
// option: query

// The API accepts a browser's login only with this token. A visitor gets none.
const token = await page.fetch(`${params.site}/wp-admin/admin-ajax.php?action=rest-nonce`);
const headers = token.ok ? { 'X-WP-Nonce': await token.text() } : {};
const filter = new URLSearchParams({ rest_route: '/wp/v2/posts', status: params.status, search: params.query ?? '', per_page: '100',
  _fields: 'id,title,status,date,link', context: token.ok ? 'edit' : 'view' });
const posts = [];
for (let number = 1, last = 1; number <= last; number++) {
  const response = await page.fetch(`${params.site}/?${filter}&page=${number}`, { headers });
  for (const { id, title, status, date, link } of await response.json()) {
    posts.push({ id, title: title.raw ?? title.rendered, status, date, link });
  }
  last = Number(response.headers.get('X-WP-TotalPages'));
}
posts;
