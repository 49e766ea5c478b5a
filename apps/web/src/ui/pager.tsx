import { Pagination } from '@mantine/core';
import { capitalised } from '@greenroom/wording';

export const Pager = ({ page, pages, onChange }: { page: number; pages: number; onChange: (page: number) => void }) =>
  pages > 1 && (
    <Pagination
      size="sm"
      px="md"
      pb="sm"
      total={pages}
      value={page}
      onChange={onChange}
      getControlProps={(control) => ({ 'aria-label': `${capitalised(control)} page` })}
    />
  );
