"""Checks over the dictionary."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{slug}")
