"""What exports are made of: workbooks, flat tables, saved layouts, and the record of what has gone out."""
