export * from './pages.ts';
export * from './search.ts';
