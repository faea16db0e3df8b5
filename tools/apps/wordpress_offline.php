<?php
// Turns off what WP_HTTP_BLOCK_EXTERNAL leaves on: mail, and what pages ask the browser to fetch from elsewhere.
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
remove_action('wp_head', 'print_emoji_detection_script', 7);
add_action('admin_init', fn() => remove_action('admin_print_scripts', 'print_emoji_detection_script'));
