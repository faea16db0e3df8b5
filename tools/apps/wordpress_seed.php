<?php
// Installs WordPress and fills it: php seed.php PASSWORD.
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require __DIR__ . '/wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

function must($result) {
    if (!$result || is_wp_error($result)) {
        throw new Exception('seeding failed: ' . print_r($result, true));
    }
    return $result;
}

function paragraph($text) {
    return "<!-- wp:paragraph -->\n<p>$text</p>\n<!-- /wp:paragraph -->\n";
}

$password = $argv[1];
$alice = must(wp_install('Tea Notes', 'alice', 'alice@example.com', false, '', $password))['user_id'];
$bob = must(wp_insert_user(['user_login' => 'bob', 'user_email' => 'bob@example.com', 'user_pass' => $password, 'role' => 'author']));
wp_set_current_user($alice);
update_option('default_pingback_flag', 0);

$topics = ['Guides' => 'How to brew %s', 'Reviews' => 'Tasting %s', 'History' => 'The story of %s', 'Recipes' => 'Baking with %s'];
$teas = ['sencha' => 'green', 'matcha' => 'green', 'assam' => 'black', 'ceylon' => 'black', 'oolong' => 'rolled', 'rooibos' => 'herbal'];
must(wp_create_category('Archive'));
$number = 0;
foreach ($topics as $category => $title) {
    foreach ($teas as $tea => $kind) {
        $number++;
        $post = must(wp_insert_post([
            'post_title' => sprintf($title, $tea),
            'post_content' => paragraph("Notes on $tea, a $kind tea.") . paragraph('Use fresh water, and warm the pot first.'),
            'post_status' => $number % 8 ? 'publish' : 'draft',
            'post_author' => $number % 3 ? $alice : $bob,
            'post_date' => gmdate('Y-m-d H:i:s', time() - $number * 3 * DAY_IN_SECONDS),
            'post_category' => [must(wp_create_category($category))],
            'tags_input' => [$tea, $kind],
        ], true));
        if ($number <= 7) {
            must(wp_insert_comment([
                'comment_post_ID' => $post,
                'comment_author' => "reader$number",
                'comment_author_email' => "reader$number@example.com",
                'comment_content' => "How long does $tea keep?",
                'comment_approved' => $number % 2,
            ]));
        }
    }
}

$pages = ['About' => 'We write about tea.', 'Contact' => 'Write to tea@example.com.', 'Shipping' => 'Orders leave in two days.'];
foreach ($pages as $title => $text) {
    $page = ['post_type' => 'page', 'post_status' => 'publish', 'post_title' => $title, 'post_content' => paragraph($text)];
    must(wp_insert_post($page, true));
}
