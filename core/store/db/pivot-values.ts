// Gives each PIVOT column a list of values, since DuckDB shows the syntax tree only of a PIVOT that has them.

/** A comment, a string, a quoted name, a word, or any other one character. */
const TOKEN = /--.*|\/\*[^]*?\*\/|'[^']*'|"[^"]*"|[\w$\u0080-\uffff]+|\S/g;
const ENDS_COLUMNS = new Set(['using', 'group', 'order', 'limit', ')', ';']);
const VALUES = '\nin (null) ';

/** How far a PIVOT has come, within one pair of brackets. */
type Place = 'outside' | 'source' | 'column' | 'listed_column';

function placeAfter(place: Place, word: string): Place {
  if (word === 'pivot' || word === 'pivot_wider') return 'source';
  if (place === 'outside' || place === 'source') return place === 'source' && word === 'on' ? 'column' : place;
  if (ENDS_COLUMNS.has(word)) return 'outside';
  return word === ',' ? 'column' : word === 'in' ? 'listed_column' : place;
}

/** For checking a query, never for running it. It only adds text, and only before a separator, so it hides nothing. */
export function withPivotValues(sql: string): string {
  const places: Place[] = ['outside'];
  const listed = sql.replace(TOKEN, (token) => {
    const [word, place = 'outside'] = [token.toLowerCase(), places.pop()];
    if (word !== ')') places.push(placeAfter(place, word));
    if ('([{'.includes(word)) places.push('outside');
    if (word === ']' || word === '}') places.pop();
    return place === 'column' && (word === ',' || ENDS_COLUMNS.has(word)) ? VALUES + token : token;
  });
  return places.pop() === 'column' ? listed + VALUES : listed;
}
