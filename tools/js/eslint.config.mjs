import js from '@eslint/js';

export default [
  { ignores: ['**/node_modules', 'dist', '.tools', 'snapshot/script.js'] },
  js.configs.recommended,
  { rules: { 'max-len': ['error', 140] } },
  // tsc checks the names.
  { rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local', argsIgnorePattern: '^_$' }],
  'prefer-const': ['error', { destructuring: 'all' }], eqeqeq: 'error' } },
  { files: ['**/*.js'], ignores: ['extension/**', '**/bundled/*', 'snapshot/page/*'],
    languageOptions: { sourceType: 'script' }, rules: { 'prefer-const': 'off' } },
  { files: ['extension/unpacked/firefox/content/*.js'], languageOptions: { sourceType: 'script' }, rules: { 'prefer-const': 'off' } },
  // ESLint does not see that JSX uses a component.
  { files: ['**/testdata/gallery/**/*.{js,jsx}'],
    languageOptions: { sourceType: 'module', parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { 'prefer-const': 'error', 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z]', argsIgnorePattern: '^_$' }] } },
];
