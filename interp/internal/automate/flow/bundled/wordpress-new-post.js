// flow: 2
// description: Write a WordPress post, as the user who is signed in; it is a draft unless published
// sites: {{site}}
// access: write
// param: site url = https://blog.example.com
// param: title = Spring menu
// option: content
// option: publish boolean = no

// The API accepts a browser's login only with this token.
const token = await page.fetch(`${params.site}/wp-admin/admin-ajax.php?action=rest-nonce`);
if (!token.ok) throw new Error('sign in to WordPress first');
const body = { title: params.title, content: params.content ?? '', status: params.publish ? 'publish' : 'draft' };
const headers = { 'X-WP-Nonce': await token.text() };
const { id, status, link } = await (await page.fetch(`${params.site}/?rest_route=/wp/v2/posts`, { method: 'POST', headers, body })).json();
({ id, status, link });
