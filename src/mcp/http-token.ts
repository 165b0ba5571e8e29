/** What a header's name may be: RFC 9110, section 5.6.2. */
export const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
